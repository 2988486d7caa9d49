//! Pakad for JavaScript: the WebAssembly module that `lib/module.ts` drives.
//!
//! Only bytes cross the border, as two streams, so the module needs no generated glue, and a file of any length passes
//! through a small memory. It is built twice. The core answers texts, and the feature `full` adds all else.

#[cfg(feature = "full")]
mod collection;
mod corpus;
#[cfg(feature = "full")]
mod full;
mod host;
mod input;
mod request;

use std::cell::RefCell;
use std::io::Read;

/// What an instance keeps between requests. JavaScript's collector frees it with the instance.
#[derive(Default)]
struct State {
    corpus: corpus::Corpus,
    #[cfg(feature = "full")]
    full: full::State,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Answers the request that is the first `length` bytes of the host's stream. The rest is its input.
#[unsafe(no_mangle)]
pub extern "C" fn respond(length: usize) {
    let mut request = vec![0; length];
    host::Incoming.read_exact(&mut request).expect("JavaScript sends a whole request");
    if let Err(stop) = STATE.with_borrow_mut(|state| request::respond(&request, state)) {
        stop.send();
    }
}
