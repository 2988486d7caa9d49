//! Alone in its process, so that no other test can have loaded an artifact.

use pakad::{Identifier, Tradition, identify};

#[test]
fn an_artifact_is_decoded_when_its_first_piece_is_met() {
    let loaded = || [Tradition::Chant, Tradition::Carnatic].map(|tradition| Identifier::shipped().has(tradition));
    for (text, expected) in [
        ("N, R G M P M G R S", [false, false]),
        ("1---g--h--k--g---4", [true, false]),
        ("G3 , P , D2 S' D2 P G3 R2 S", [true, true]),
    ] {
        identify(text).unwrap();
        assert_eq!(loaded(), expected, "{text}");
    }
}
