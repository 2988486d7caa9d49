//! The words that stand around the notes of a page, and what a line says with them.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::notation::plain::{KOMAL, MANDRA, TAAR, TIVRA, fold, indic, is_letter, run};

/// What a word is about. Of those from `Row` on, a later one says more about its line than an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    /// May stand inside a name: `ki`, `of`.
    Link,
    Filler,
    /// Makes its line a sentence.
    Verb,
    /// Says that a piece goes on from the page before.
    Continued,
    Raga,
    /// Names a row of notes.
    Row,
    /// A tala's name, or a tempo.
    Tala,
    /// A kind of composition.
    Form,
    /// Names a row of beats.
    Beats,
    Strokes,
    /// `komal` and its like, with their semitones.
    Qualifier(i8),
    /// Opens a line about the music, whose swaras are never a melody.
    Fact,
    Section,
    /// The section that a composition opens with.
    Opening,
    Scale,
    /// Names the phrases of a raga.
    Phrases,
    Lyrics,
}
use Class::*;

/// The words of each class. After `<` they are Hindustani, and after `>` Carnatic. One Indic spelling serves every
/// script that has the same letters, and [`key`] evens out long vowels and plurals.
const VOCABULARY: [(Class, &str); 19] = [
    (Link, "of ka ki ke name nam का की के नाम ਦਾ ਦੀ ਦੇ"),
    (
        Filler,
        "a an the and or in on for with to by from as at this its it his her our your my all some first second third \
         what which any one each every same new old last next only full complete basic simple easy famous popular morning evening night about introduction \
         description details overview guide lesson music classical indian page chapter book ragas raags rags set based \
         learn practice harmonium flute bansuri sitar keyboard piano violin vocal tutorial pdf video mein me aur \
         इस यह किस ਇਸ ਇਹ ਵਿਚ এই में और व तथा एवं पर से परिचय विवरण वर्णन पृष्ठ पाठ ਅਤੇ ਵਿੱਚ ਜਾਣ ਪਛਾਣ ਪੰਨਾ পরিচয় ও",
    ),
    (
        Verb,
        "is are was were has have be been can will should uses belongs takes goes comes follows sung played \
         called known hai hain है हैं था होता होती होते जाता जाती जाते आहे ਹੈ ਹਨ হয় হল হলো",
    ),
    (Continued, "contd continued cont जारी क्रमश ਚਲਦਾ"),
    (Raga, "rag raga राग ਰਾਗੁ > ragam ragamu रागम రాగము ராகம் രാഗ"),
    (
        Row,
        "swar swara sur note notation sargam line phrase part melody tune swarlipi swaralipi स्वर सुर सरगम स्वरलिपि पंक्ति \
         ਸੁਰਲਿਪੀ স্বরলিপি > swaram स्वरम స్వరము ஸ்வரம் ஸ்வரங்கள்",
    ),
    (
        Tala,
        "teen ek jhap char chau drut madhya madhyalaya madhyalay vilambit laya lay मध्य मध्यलय द्रुत विलंबित विलम्बित लय तीन एक झप चार \
         ਤਿੰਨ ਇੱਕ ਲੈਅ < teental tintal trital ektal jhaptal chautal choutal rupak dadra keherwa kaharwa kehrawa keharwa kaherwa \
         kehrwa dhamar deepchandi tilwada jhoomra sooltal teora addha रूपक दादरा कहरवा धमार दीपचंदी तिलवाडा झूमरा तीव्रा \
         ਕਹਿਰਵਾ কাহারবা তেওড়া > adi rupakam rupaka chapu triputa ata jhampa matya dhruva eka desadi ఆది రూపక ஆதி ரூபகம் \
         आदि",
    ),
    (
        Form,
        "composition song bhajan geet gita chhota chota bada भजन गीत छोटा बडा रचना গান < bandish khayal khyal gat dhrupad tarana \
         thumri lakshan lakshangeet sargamgeet swarmalika malika razakhani masitkhani maseetkhani shabad mahala बंदिश बन्दिश \
         ख्याल खयाल गत ध्रुपद तराना ठुमरी लक्षण लक्षणगीत स्वरमालिका मालिका रजाखानी मसीतखानी ਮਹਲਾ ਸ਼ਬਦ খেয়াল > varnam kriti krithi \
         keerthana keerthanam kirtanam geetham geetam swarajati swarajathi jatiswaram jathiswaram tillana thillana varisai \
         varase sarali janta alankaram వర్ణం కృతి வர்ணம் கீதம்",
    ),
    (
        Beats,
        "tal tala matra beat count theka tali khali vibhag chinh sign tabla ताल मात्रा मात्राएं ठेका ताली खाली विभाग चिह्न चिन्ह \
         ਮਾਤਰਾ ਮਾਤਰਾਂ ਮਾਤਰਾਵਾਂ > talam thalam thala talamu eduppu kalai तालम తాళం తాళము தாளம்",
    ),
    (Strokes, "stroke mizrab मिजराब"),
    (Qualifier(-1), "komal flat कोमल"),
    (Qualifier(1), "tivra tivr tivar tibra sharp तीव्र তীব্র ਤੀਵਰ ਤੀਬਰ কড়ি"),
    (Qualifier(0), "shuddha shuddh shudh shudha suddha शुद्ध ਸ਼ੁੱਧ"),
    (
        Fact,
        "nyas nyasa varjit varjya vikrit vishranti jati time prahar samay chord scale key pitch tonic tempo tanpura tambura \
         tuning drone used omitted similar related allied compare comparison equivalent samprakritik samprakriti composer \
         singer artist language meaning translation mood legend octave saptak letter symbol सप्तक ਸਪਤਕ न्यास वर्जित वर्ज्य विकृत जाति समय प्रहर तानपुरा समप्रकृति समप्रकृतिक \
         अर्थ ਸਮਾਂ ਵਰਜਿਤ < vadi samvadi samavadi anuvadi vivadi that वादी संवादी सम्वादी थाट ठाट ਸੰਵਾਦੀ বাদী সমবাদী সম্বাদী > mela \
         melam melakarta melakartha janya janyam jiva svarasthana svarasthanam",
    ),
    (
        Section,
        "verse chorus intro interlude prelude outro bridge stanza ending variation exercise pattern alap alapa आलाप < antara \
         antra antarah sanchari abhog manjha manja tan tana tihai toda tora jhala jor alankar palta boltan अंतरा अन्तरा संचारी \
         सञ्चारी आभोग तान तानें तिहाई तोडा तोडे झाला अलंकार पलटा मांझा ਅੰਤਰਾ ਤਾਨਾਂ > anupallavi charanam charana caranam \
         charanamu chittaswaram chittaswara chitta chittai chittaiswaram muktayi mukthayi muktai ettugada ethugada sangati sangathi \
         madhyamakala madhyamakalam samashti अनुपल्लवि चरणम చరణం చరణము ముక్తాయి చిట్టస్వరం அனுபல்லவி அநுபல்லவி சரணம் சிட்டஸ்வரம் முக்தாயி",
    ),
    (
        Opening,
        "< sthayi sthai sthay asthayi asthai astai stayi mukhda mukhra स्थायी स्थाई अस्थाई अस्थायी आस्थायी मुखडा ਸਥਾਈ ਅਸਥਾਈ \
         > pallavi पल्लवि",
    ),
    (
        Scale,
        "aroha arohan arohana avroha avaroha avrohan avarohan avarohana avrohana ascent descent ascending descending \
         आरोहण अवरोहण আরোহী অবরোহী অবরোহ অবরোহণ < aroh avroh avaroh arohi avrohi avarohi आरोह अवरोह आरोहावरोह ਆਰੋਹੀ ਅਵਰੋਹੀ ਅਰੋਹ \
         > arohanam avarohanam avrohanam aro ava murchana आरोहणम अवरोहणम ஆரோகணம் அவரோகணம்",
    ),
    (
        Phrases,
        "phrases catch catchphrase characteristic signature main typical important movement vistar swarvistar swarup mukhya \
         mukhyang uthav vachak वाचक विस्तार स्वरूप मुख्य मुख्यांग उठाव संगति संगतियां समुदाय ਮੁੱਖ < pakad pakar pakkad chalan पकड चलन \
         > prayoga prayogam sanchara sancharam",
    ),
    (Lyrics, "lyric bol word text shabd sahitya बोल शब्द साहित्य কথা বাণী > sahityam sahithyam साहित्यम ஸாஹித்யம் சாகித்யம்"),
];

/// The syllables of a tabla and of a plectrum.
const THEKA: &str = "dha dhin dhi dhe ta tin ti tu tun tit tita na ge ke ka kat te tete tirkit tirakita trkt tira kita dhage \
                     dhagi tage nage naka gadi gana gina kata dhit din धा धिं धिन धे ता तिं तिन तू तुन ना न गे के क कत त तेटे तिट \
                     तिरकिट धागे तागे किट गदि गन गिन कत्ता दिं ਤਿਰਕਟ ਕੱਤ তে টে তেরেকেটে";
const PLECTRUM: &str = "da ra dir diri dara dra dar दा रा दिर दारा द्रा";

/// The longest word in brackets that may say something of a note, in folded bytes.
const LONGEST: usize = 24;

/// A folded word without what writers differ in: case, marks and the length of vowels. Its last sixteen bytes are
/// packed into a number, and every word of the lists is shorter than that.
fn key(word: impl Iterator<Item = u8>) -> u128 {
    /// What each byte counts as, or 0 if it is unsaid.
    static EVENED: [u8; 256] = {
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < 256 {
            table[byte] = match (byte as u8).to_ascii_lowercase() {
                KOMAL | MANDRA | TAAR | TIVRA => 0,
                it if it == indic('्') || it == indic('ੱ') => 0,
                it if it == indic('ी') => indic('ि'),
                it if it == indic('ू') => indic('ु'),
                b'w' => b'v',
                it => it,
            };
            byte += 1;
        }
        table
    };
    const E_AA: (u8, u8) = (indic('े'), indic('ा'));
    word.map(|byte| EVENED[usize::from(byte)]).filter(|&byte| byte != 0).fold(0, |key, byte| {
        let joined = match (key as u8, byte) {
            (b'a', b'a') => b'a',
            (b'e', b'e') | (b'i', b'i') => b'i',
            (b'o', b'o') => b'u',
            // Bengali may write its o in two parts.
            E_AA => indic('ो'),
            _ => return key << 8 | u128::from(byte),
        };
        key & !255 | u128::from(joined)
    })
}

/// A word's class, and -1 if it is Hindustani or 1 if it is Carnatic.
fn entry(word: &[u8]) -> Option<(Class, i8)> {
    static WORDS: LazyLock<FxHashMap<u128, (Class, i8)>> = LazyLock::new(|| {
        let mut words = FxHashMap::default();
        for (class, list) in VOCABULARY {
            let mut side = 0;
            for word in list.split_whitespace() {
                match word {
                    "<" => side = -1,
                    ">" => side = 1,
                    _ => _ = words.entry(key(word.chars().flat_map(fold))).or_insert((class, side)),
                }
            }
        }
        words
    });
    let key = key(word.iter().copied());
    let is_longer_than = |bytes: u32| key >> (8 * bytes) != 0;
    WORDS.get(&key).copied().or_else(|| {
        if is_longer_than(4) && (word.ends_with(b"taal") || key.to_be_bytes().ends_with(&['त', 'ा', 'ल'].map(indic)))
        {
            return Some((Tala, -1));
        }
        (is_longer_than(3) && key as u8 == b's').then(|| WORDS.get(&(key >> 8)).copied())?
    })
}

pub(super) fn class(word: &[u8]) -> Option<Class> {
    entry(word).map(|(class, _)| class)
}

/// The semitones by which a word such as `komal` moves a swara.
pub(super) fn qualifier(word: &[u8]) -> Option<i8> {
    if let Qualifier(shift) = class(word)? { Some(shift) } else { None }
}

/// Whether such a word may start with this byte, which spares most words a look-up.
pub(super) fn may_open_qualifier(byte: u8) -> bool {
    static INITIALS: LazyLock<u128> = LazyLock::new(|| {
        let lists = VOCABULARY.iter().filter(|(class, _)| matches!(class, Qualifier(_)));
        let initials = lists.flat_map(|(_, list)| list.split(' ')).filter_map(|word| word.bytes().next());
        initials.filter(u8::is_ascii).fold(0, |all, initial| all | 1 << initial)
    });
    !byte.is_ascii() || *INITIALS >> byte.to_ascii_lowercase() & 1 == 1
}

/// What a word in brackets says of its note.
pub(super) enum Gloss {
    Shift(i8),
    Octave(i8),
}

/// The meaning and the length of `(k)`, `(tivra)` or `(lower)` at the start of `bytes`.
pub(super) fn gloss(bytes: &[u8]) -> Option<(Gloss, usize)> {
    let word = &bytes[1..1 + run(&bytes[1..bytes.len().min(LONGEST)], is_letter)];
    bytes.get(word.len() + 1).filter(|&&byte| byte == b')')?;
    let gloss = match &word.to_ascii_lowercase()[..] {
        b"k" => Gloss::Shift(-1),
        b"t" => Gloss::Shift(1),
        b"l" | b"low" | b"lower" | b"mandra" => Gloss::Octave(-1),
        b"h" | b"u" | b"high" | b"higher" | b"upper" | b"taar" | b"tar" => Gloss::Octave(1),
        _ => Gloss::Shift(qualifier(word)?),
    };
    Some((gloss, word.len() + 2))
}

/// The runs of letters in `span`.
pub(super) fn split(bytes: &[u8], span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut at = span.start;
    std::iter::from_fn(move || {
        let start = at + run(&bytes[at..span.end], |byte| !is_letter(byte) || byte == KOMAL);
        at = start + run(&bytes[start..span.end], is_letter);
        (start < at).then_some(start..at)
    })
}

/// Whether a line is three or more syllables of a tabla, or else of a plectrum.
pub(super) fn are_beaten(line: &[u8], plucked: bool) -> bool {
    static KEYS: LazyLock<[Vec<u128>; 2]> = LazyLock::new(|| {
        [THEKA, PLECTRUM].map(|list| list.split_whitespace().map(|word| key(word.chars().flat_map(fold))).collect())
    });
    let is_listed = |word: Range<usize>| KEYS[usize::from(plucked)].contains(&key(line[word].iter().copied()));
    split(line, 0..line.len()).all(is_listed) && split(line, 0..line.len()).nth(2).is_some()
}

/// What some words say. Those in brackets count only where there are no others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Said {
    /// The class that says most, from [`Class::Raga`] on.
    pub topic: Option<Class>,
    /// The first word's class.
    pub first: Option<Class>,
    pub known: u8,
    pub unknown: u8,
    /// Its Carnatic words, less its Hindustani ones.
    pub south: i8,
    pub has_verb: bool,
    pub has_raga: bool,
    /// Whether it names a form or a tala, as the title of a composition does.
    pub has_form: bool,
    pub continues: bool,
}

impl Said {
    pub fn of(bytes: &[u8]) -> Self {
        let (mut said, mut end, mut in_brackets) = (Self::default(), 0, false);
        for (index, word) in split(bytes, 0..bytes.len()).take(60).enumerate() {
            let bracket = bytes[end..word.start].iter().rfind(|byte| b"()[]".contains(byte));
            in_brackets = bracket.map_or(in_brackets, |byte| index > 0 && b"([".contains(byte));
            end = word.end;
            let Some((class, side)) = entry(&bytes[word]) else {
                said.unknown += u8::from(!in_brackets);
                continue;
            };
            said.first = said.first.or((index == 0).then_some(class));
            said.south += side;
            said.has_raga |= class == Raga;
            said.has_form |= matches!(class, Form | Tala);
            said.continues |= class == Continued;
            said.has_verb |= class == Verb && !in_brackets;
            said.known += u8::from(class >= Raga && !in_brackets);
            let prevails = said.topic.is_none_or(|topic| !in_brackets && (class > topic || class >= Section));
            if class >= Raga && prevails {
                said.topic = Some(class);
            }
        }
        said
    }

    /// Whether these words are a heading and nothing else. Lyrics may have such a word too, among many others.
    pub fn is_heading(self) -> bool {
        self.topic.is_some() && !self.has_verb && self.unknown <= self.known.clamp(1, 3)
    }

    /// Whether the notes that follow would describe the raga.
    pub fn is_theory(self) -> bool {
        matches!(self.topic, Some(Scale | Phrases))
    }

    pub fn is_fact(self) -> bool {
        matches!(self.topic, Some(Fact | Qualifier(_)))
    }

    pub fn is_section(self) -> bool {
        matches!(self.topic, Some(Section | Opening | Form))
    }
}
