//! Pakad for JavaScript: the WebAssembly module that `lib/module.ts` drives.
//!
//! Only bytes cross the border, through one buffer, so the module needs no imports and no generated glue. Each
//! instance holds one corpus, and JavaScript's collector frees both together.

mod reading;
mod reply;
mod request;

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes the buffer `length` bytes long, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn resize(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Answers the request in the buffer, whose input starts at `split`. The reply replaces it, and its length is returned.
#[unsafe(no_mangle)]
pub extern "C" fn respond(split: usize) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let (request, input) = buffer.split_at(split);
        *buffer = request::respond(request, input);
        buffer.len()
    })
}
