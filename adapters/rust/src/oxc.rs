use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use oxc_css_parser::{Allocator, Parser, Syntax, ast::Stylesheet};

use crate::ffi::{Sink, Slice};
use crate::outline::outline_of;

#[repr(u32)]
enum Status {
    Accepted,
    AcceptedWithErrors,
    Rejected,
    Panicked,
}

#[repr(C)]
struct Outcome {
    status: Status,
    recoverable_errors: u32,
}

thread_local! {
    static ARENA: RefCell<Allocator> = RefCell::default();
}

fn parse(arena: &Allocator, source: &str, message: &Sink, outline: Option<&Sink>) -> Outcome {
    let mut parser = Parser::new(arena, source, Syntax::Css);
    let parsed = parser.parse::<Stylesheet>();
    let recoverable = parser.recoverable_errors();
    let (status, error) = match (&parsed, recoverable.first()) {
        (Err(error), _) => (Status::Rejected, Some(error)),
        (Ok(_), Some(error)) => (Status::AcceptedWithErrors, Some(error)),
        (Ok(_), None) => (Status::Accepted, None),
    };
    if let Some(error) = error {
        message.append(&error.kind.to_string());
    }
    if let (Ok(stylesheet), Some(outline)) = (&parsed, outline) {
        outline.append(&outline_of(stylesheet));
    }
    Outcome { status, recoverable_errors: recoverable.len().try_into().unwrap_or(u32::MAX) }
}

#[unsafe(no_mangle)]
extern "C" fn css_fuzzer_oxc_parse(
    source: Slice,
    message: Sink,
    outline: Option<&Sink>,
) -> Outcome {
    let source = source.text();
    ARENA.with_borrow_mut(|arena| {
        arena.reset();
        catch_unwind(AssertUnwindSafe(|| parse(arena, &source, &message, outline))).unwrap_or_else(
            |panic| {
                message.append_panic(&*panic);
                Outcome { status: Status::Panicked, recoverable_errors: 0 }
            },
        )
    })
}
