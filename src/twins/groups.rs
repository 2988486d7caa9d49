//! Groups of pieces that can be merged: a union-find in which each group's root is its first piece.

pub(crate) struct Groups {
    parents: Vec<u32>,
}

impl Groups {
    pub(crate) fn new(pieces: usize) -> Self {
        Self { parents: (0..pieces as u32).collect() }
    }

    /// Whether an earlier piece is in this one's group.
    fn is_joined(&self, piece: usize) -> bool {
        self.parents[piece] as usize != piece
    }

    /// Whether a piece is in the group of an earlier one.
    pub(super) fn are_joined(&mut self, piece: usize, earlier: usize) -> bool {
        self.is_joined(piece) && self.root(piece) == self.root(earlier)
    }

    pub(crate) fn root(&mut self, mut piece: usize) -> usize {
        while self.is_joined(piece) {
            self.parents[piece] = self.parents[self.parents[piece] as usize];
            piece = self.parents[piece] as usize;
        }
        piece
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// Each piece's group, numbered in order of first appearance.
    pub(super) fn numbers(&self) -> Vec<u32> {
        let (mut numbers, mut count) = (Vec::with_capacity(self.parents.len()), 0);
        for (piece, &parent) in self.parents.iter().enumerate() {
            numbers.push(numbers.get(parent as usize).copied().unwrap_or(count));
            count += u32::from(!self.is_joined(piece));
        }
        numbers
    }
}
