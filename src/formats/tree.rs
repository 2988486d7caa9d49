//! JSON as it was written. A map would reorder an object's keys, and let a repeated one hide an earlier `private`.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

pub(super) type Member<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Debug)]
pub(super) enum Node<'a> {
    Null,
    /// A string, a number or a boolean, and whether it is a string.
    Text(Cow<'a, str>, bool),
    List(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

impl Node<'_> {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text, _) = self { Some(text) } else { None }
    }

    /// The text that a value stands for, if it stands for one: a list's lines or notes, or a related record's name.
    pub fn as_cell(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Null => Some("".into()),
            Self::Text(text, _) => Some(Cow::Borrowed(text)),
            Self::List(items) => {
                let items: Vec<&str> = items.iter().map(Self::text).collect::<Option<_>>()?;
                Some(items.join(if items.iter().any(|item| item.contains(' ')) { "\n" } else { " " }).into())
            }
            Self::Object(members) => {
                let names = ["name", "title", "value", "$oid", "stringValue"];
                names.iter().find_map(|name| members.iter().find(|(key, _)| key == name)?.1.text()).map(Cow::Borrowed)
            }
        }
    }

    /// A value as it would stand in a table: nothing for null, and JSON for a list or an object.
    pub fn to_cell(&self) -> String {
        match self {
            Self::Null | Self::Text(..) => self.text().unwrap_or_default().to_owned(),
            _ => self.to_json(),
        }
    }

    fn to_json(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Null => "null".to_owned(),
            Self::Text(text, true) => quoted(text),
            Self::Text(text, false) => text.to_string(),
            Self::List(items) => format!("[{}]", items.iter().map(Self::to_json).collect::<Vec<_>>().join(",")),
            Self::Object(members) => {
                let members = members.iter().map(|(key, value)| format!("{}:{}", quoted(key), value.to_json()));
                format!("{{{}}}", members.collect::<Vec<_>>().join(","))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Node<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder)
    }
}

struct Builder;

impl<'de> Visitor<'de> for Builder {
    type Value = Node<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<Node<'de>, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Node<'de>, E> {
        Ok(Node::Text(if value { "true" } else { "false" }.into(), false))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Node<'de>, E> {
        Ok(Node::Text(value.to_string().into(), false))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Node<'de>, E> {
        Ok(Node::Text(value.to_string().into(), false))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Node<'de>, E> {
        Ok(Node::Text(serde_json::Value::from(value).to_string().into(), false))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Node<'de>, E> {
        Ok(Node::Text(value.to_owned().into(), true))
    }

    fn visit_borrowed_str<E: Error>(self, value: &'de str) -> Result<Node<'de>, E> {
        Ok(Node::Text(value.into(), true))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Node<'de>, S::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Node<'de>, M::Error> {
        let mut members = Vec::new();
        while let Some((Node::Text(key, _), value)) = map.next_entry()? {
            members.push((key, value));
        }
        Ok(Node::Object(members))
    }
}
