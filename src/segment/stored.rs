//! The wire types of segmenter models, which are frozen. They use no type from the rest of the crate.

pub(super) mod v1 {
    use serde::Deserialize;

    use super::v2;

    /// It is only read, and differs from format 2 in giving the tradition and the representation by number.
    #[derive(Deserialize)]
    pub struct Segmenter {
        tradition: u32,
        representation: u32,
        content: v2::Content,
    }

    impl Segmenter {
        pub fn migrate(self) -> v2::Segmenter {
            let name = |names: &[&str], place: u32| names.get(place as usize).copied().unwrap_or_default().to_owned();
            v2::Segmenter {
                tradition: name(&["raga", "chant"], self.tradition),
                representation: name(&["pitches", "intervals", "collapsed"], self.representation),
                content: self.content,
            }
        }
    }
}

pub(super) mod v2 {
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize)]
    pub struct Segmenter {
        pub tradition: String,
        pub representation: String,
        pub content: Content,
    }

    #[derive(Serialize, Deserialize)]
    pub struct Content {
        pub licences: Vec<String>,
        pub credits: Vec<String>,
        pub symbols: Vec<u8>,
        pub classes: Vec<String>,
        pub models: Vec<Model>,
    }

    /// Customers and tables.
    pub type Count = (u32, u32);

    #[derive(Serialize, Deserialize)]
    pub struct Model {
        pub max_length: u8,
        pub mean_length: f64,
        /// Discount and strength: for single segments, for pairs, and then for each depth of tones.
        pub smoothing: [(f64, f64); 19],
        /// The melody's end in the restaurant without context.
        pub ends: Count,
        /// The empty string, and then the others, shortest first.
        pub strings: Vec<Spelling>,
        /// In ascending order.
        pub pairs: Vec<(u32, u32, Count)>,
    }

    #[derive(Serialize, Deserialize)]
    pub struct Spelling {
        pub prefix: u32,
        pub last: u8,
        pub stops: u32,
        pub passes: u32,
        pub dishes: [[Count; 2]; 2],
        pub segment: Count,
    }
}
