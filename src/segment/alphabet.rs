//! Numbers the training symbols from 0, as *tones*. One more tone stands for all the others.

#[derive(Clone, Debug)]
pub(super) struct Alphabet {
    pub symbols: Vec<u8>,
    tones: [u8; 256],
}

impl Alphabet {
    pub fn of(symbols: impl Iterator<Item = u8>) -> Self {
        let mut seen = [false; 256];
        symbols.for_each(|symbol| seen[usize::from(symbol)] = true);
        let symbols: Vec<u8> = (0..=u8::MAX).filter(|&symbol| seen[usize::from(symbol)]).collect();
        let tones = std::array::from_fn(|symbol| symbols.binary_search(&(symbol as u8)).unwrap_or(symbols.len()) as u8);
        Self { symbols, tones }
    }

    pub fn tones(&self) -> usize {
        (self.symbols.len() + 1).min(256)
    }

    pub fn encode(&self, symbols: &[u8]) -> Vec<u8> {
        symbols.iter().map(|&symbol| self.tones[usize::from(symbol)]).collect()
    }

    pub fn decode(&self, tones: &[u8]) -> Vec<u8> {
        tones.iter().map(|&tone| self.symbols[usize::from(tone)]).collect()
    }

    /// The unseen symbols share their tone's probability evenly.
    pub fn log_share_of_unseen(&self, melody: &[u8]) -> f64 {
        let unseen = melody.iter().filter(|&&tone| usize::from(tone) == self.symbols.len()).count();
        -(unseen as f64) * libm::log((256 - self.symbols.len()).max(1) as f64)
    }
}
