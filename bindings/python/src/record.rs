//! Turns the core's replies into the dicts and lists that their JSON would parse to, with no text in between.

use std::fmt::{self, Display};
use std::hash::BuildHasher;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use rustc_hash::FxBuildHasher;
use serde::ser::{self, Impossible, Serialize};

use crate::errors::invalid;
use crate::shapes::{Name, Shapes};

type Object<'py> = Bound<'py, PyAny>;

/// One reply as a Python object.
pub fn record<'py>(py: Python<'py>, reply: &impl Serialize) -> PyResult<Object<'py>> {
    Records::new(py, 1).make(reply)
}

/// One field of a reply, if it has it.
pub fn field<'py>(py: Python<'py>, reply: &impl Serialize, name: &str) -> PyResult<Option<Object<'py>>> {
    let mut records = Records { only: Some(name.to_owned()), ..Records::new(py, 1) };
    records.make(reply)?.cast_into::<PyDict>()?.get_item(name)
}

/// Makes replies, which share their strings: keys, labels and phrases recur.
pub struct Records<'py> {
    py: Python<'py>,
    /// The last string of each hash.
    strings: Vec<Option<Bound<'py, PyString>>>,
    shapes: Shapes,
    /// The fields so far of the structs that are being made, outermost first.
    names: Vec<Name>,
    values: Vec<Object<'py>>,
    /// The one key that the next dict is to have.
    only: Option<String>,
}

impl<'py> Records<'py> {
    /// For about so many replies.
    pub fn new(py: Python<'py>, count: usize) -> Self {
        let strings = vec![None; (count.clamp(1, 32) * 64).next_power_of_two()];
        Self { py, strings, shapes: Shapes::take(), names: Vec::new(), values: Vec::new(), only: None }
    }

    pub fn make(&mut self, reply: &impl Serialize) -> PyResult<Object<'py>> {
        reply.serialize(self).map_err(|error| *error.0)
    }

    fn string(&mut self, text: &str) -> Object<'py> {
        let slot = FxBuildHasher.hash_one(text.as_bytes()) as usize & (self.strings.len() - 1);
        match &mut self.strings[slot] {
            Some(known) if known.to_str().is_ok_and(|known| known == text) => known,
            slot => slot.insert(PyString::new(self.py, text)),
        }
        .clone()
        .into_any()
    }
}

#[derive(Debug)]
pub struct Error(Box<PyErr>);

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

impl ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        invalid(message).into()
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(Box::new(error))
    }
}

type Made<'py> = Result<Object<'py>, Error>;

macro_rules! scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method(self, value: $kind) -> Made<'py> {
            Ok(value.into_bound_py_any(self.py)?)
        }
    )*};
}

fn tagged<T>(name: &str) -> Result<T, Error> {
    Err(ser::Error::custom(format_args!("{name} has no Python form")))
}

impl<'a, 'py> ser::Serializer for &'a mut Records<'py> {
    type Ok = Object<'py>;
    type Error = Error;
    type SerializeSeq = List<'a, 'py>;
    type SerializeTuple = List<'a, 'py>;
    type SerializeMap = Dict<'a, 'py>;
    type SerializeStruct = Struct<'a, 'py>;
    type SerializeTupleStruct = Impossible<Object<'py>, Error>;
    type SerializeTupleVariant = Impossible<Object<'py>, Error>;
    type SerializeStructVariant = Impossible<Object<'py>, Error>;

    scalars!(serialize_bool: bool, serialize_char: char, serialize_f64: f64, serialize_bytes: &[u8]);
    scalars!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    scalars!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    /// By way of its shortest decimal, so that 0.9 is not 0.8999999761581421.
    fn serialize_f32(self, value: f32) -> Made<'py> {
        let decimal = serde_json::to_string(&value).map_err(invalid)?;
        Ok(decimal.parse::<f64>().ok().into_bound_py_any(self.py)?)
    }

    fn serialize_str(self, text: &str) -> Made<'py> {
        Ok(self.string(text))
    }

    fn serialize_unit(self) -> Made<'py> {
        Ok(self.py.None().into_bound(self.py))
    }

    fn serialize_none(self) -> Made<'py> {
        self.serialize_unit()
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Made<'py> {
        value.serialize(self)
    }

    fn serialize_unit_struct(self, _: &str) -> Made<'py> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Made<'py> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, _: &str, value: &T) -> Made<'py> {
        value.serialize(self)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<List<'a, 'py>, Error> {
        Ok(List { items: Vec::with_capacity(length.unwrap_or(0)), records: self })
    }

    fn serialize_tuple(self, length: usize) -> Result<List<'a, 'py>, Error> {
        self.serialize_seq(Some(length))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Dict<'a, 'py>, Error> {
        Ok(Dict { dict: PyDict::new(self.py), only: self.only.take(), key: None, records: self })
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Struct<'a, 'py>, Error> {
        Ok(Struct { start: self.names.len(), only: self.only.take(), records: self })
    }

    fn serialize_newtype_variant<T: ?Sized + Serialize>(self, name: &str, _: u32, _: &str, _: &T) -> Made<'py> {
        tagged(name)
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Self::SerializeTupleStruct, Error> {
        tagged(name)
    }

    fn serialize_tuple_variant(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant, Error> {
        tagged(name)
    }

    fn serialize_struct_variant(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant, Error> {
        tagged(name)
    }
}

pub struct List<'a, 'py> {
    records: &'a mut Records<'py>,
    items: Vec<Object<'py>>,
}

impl<'py> ser::SerializeSeq for List<'_, 'py> {
    type Ok = Object<'py>;
    type Error = Error;

    fn serialize_element<T: ?Sized + Serialize>(&mut self, value: &T) -> Result<(), Error> {
        self.items.push(value.serialize(&mut *self.records)?);
        Ok(())
    }

    fn end(self) -> Made<'py> {
        Ok(PyList::new(self.records.py, self.items)?.into_any())
    }
}

impl<'py> ser::SerializeTuple for List<'_, 'py> {
    type Ok = Object<'py>;
    type Error = Error;

    fn serialize_element<T: ?Sized + Serialize>(&mut self, value: &T) -> Result<(), Error> {
        ser::SerializeSeq::serialize_element(self, value)
    }

    fn end(self) -> Made<'py> {
        ser::SerializeSeq::end(self)
    }
}

pub struct Dict<'a, 'py> {
    records: &'a mut Records<'py>,
    dict: Bound<'py, PyDict>,
    only: Option<String>,
    /// The key of the next value, unless that is to be left out.
    key: Option<Object<'py>>,
}

impl<'py> ser::SerializeMap for Dict<'_, 'py> {
    type Ok = Object<'py>;
    type Error = Error;

    fn serialize_key<T: ?Sized + Serialize>(&mut self, key: &T) -> Result<(), Error> {
        let key = key.serialize(&mut *self.records)?;
        let is_wanted = self.only.as_deref().is_none_or(|only| key.extract().is_ok_and(|key: &str| key == only));
        self.key = is_wanted.then_some(key);
        Ok(())
    }

    fn serialize_value<T: ?Sized + Serialize>(&mut self, value: &T) -> Result<(), Error> {
        self.key.take().map_or(Ok(()), |key| Ok(self.dict.set_item(key, value.serialize(&mut *self.records)?)?))
    }

    fn end(self) -> Made<'py> {
        Ok(self.dict.into_any())
    }
}

pub struct Struct<'a, 'py> {
    records: &'a mut Records<'py>,
    /// Where its fields start among those of `records`.
    start: usize,
    only: Option<String>,
}

impl<'py> ser::SerializeStruct for Struct<'_, 'py> {
    type Ok = Object<'py>;
    type Error = Error;

    fn serialize_field<T: ?Sized + Serialize>(&mut self, key: &'static str, value: &T) -> Result<(), Error> {
        if self.only.as_deref().is_none_or(|only| only == key) {
            let value = value.serialize(&mut *self.records)?;
            self.records.names.push(Name(key));
            self.records.values.push(value);
        }
        Ok(())
    }

    fn end(self) -> Made<'py> {
        let Records { py, shapes, names, values, .. } = self.records;
        let dict = shapes.dict(*py, &names[self.start..], values.drain(self.start..));
        names.truncate(self.start);
        Ok(dict?.into_any())
    }
}
