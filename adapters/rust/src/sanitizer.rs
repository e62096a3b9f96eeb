//! ammonia under a policy.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use ammonia::{Builder, UrlRelative};

use crate::ffi::{Sink, Slice};
use crate::html::flat_tree;

#[repr(C)]
struct Policy {
    tags: Slice,
    attributes: Slice,
    attribute_prefixes: Slice,
    schemes: Slice,
    remove_with_content: Slice,
    relative_urls: bool,
    comments: bool,
}

/// A name in lower case, and as SVG spells it for a tag and for an attribute. ammonia minds case.
#[derive(Clone, Copy)]
struct Name {
    plain: &'static str,
    tag: &'static str,
    attribute: &'static str,
}

impl Name {
    fn new(plain: &str) -> Self {
        let plain: &'static str = String::from(plain).leak();
        let tree = flat_tree(&format!("<svg><{plain} {plain}>"));
        let spelled = |letter: char| -> &'static str {
            let mut names = tree.split('\0').filter_map(|record| record.strip_prefix(letter));
            names
                .find(|name| *name != plain && name.eq_ignore_ascii_case(plain))
                .map_or(plain, |name| String::from(name).leak())
        };
        Self { plain, tag: spelled('s'), attribute: spelled('a') }
    }
}

/// A new builder fills large default sets, so one is kept. It borrows its names, which are few.
struct Sanitizer {
    builder: Builder<'static>,
    names: HashMap<&'static str, Name>,
}

impl Sanitizer {
    fn names(&mut self, list: &Slice) -> Vec<Name> {
        let known = |text: &str| {
            self.names.get(text).copied().unwrap_or_else(|| {
                let name = Name::new(text);
                self.names.insert(name.plain, name);
                name
            })
        };
        list.text().split_terminator('\0').map(known).collect()
    }

    fn clean(&mut self, html: &str, policy: &Policy) -> String {
        let as_tags = |names: Vec<Name>| -> HashSet<_> {
            names.iter().flat_map(|name| [name.plain, name.tag]).collect()
        };
        let as_given = |names: Vec<Name>| names.iter().map(|name| name.plain).collect();
        let tags = as_tags(self.names(&policy.tags));
        let removed = as_tags(self.names(&policy.remove_with_content));
        let prefixes = as_given(self.names(&policy.attribute_prefixes));
        let schemes = as_given(self.names(&policy.schemes));
        let mut attributes: HashMap<_, HashSet<_>> = HashMap::new();
        for [owner, name] in self.names(&policy.attributes).as_chunks().0 {
            for tag in [owner.plain, owner.tag].into_iter().filter(|tag| !removed.contains(tag)) {
                attributes.entry(tag).or_default().extend([name.plain, name.attribute]);
            }
        }
        let relative =
            if policy.relative_urls { UrlRelative::PassThrough } else { UrlRelative::Deny };
        self.builder
            .tags(tags)
            .clean_content_tags(removed)
            .generic_attributes(attributes.remove("*").unwrap_or_default())
            .tag_attributes(attributes)
            .generic_attribute_prefixes(prefixes)
            .url_schemes(schemes)
            .url_relative(relative)
            .strip_comments(!policy.comments)
            .link_rel(None)
            .clean(html)
            .to_string()
    }
}

thread_local! {
    static SANITIZER: RefCell<Sanitizer> =
        RefCell::new(Sanitizer { builder: Builder::empty(), names: HashMap::new() });
}

#[unsafe(no_mangle)]
extern "C" fn css_fuzzer_ammonia_clean(html: Slice, policy: &Policy, output: Sink) -> bool {
    let clean = || SANITIZER.with_borrow_mut(|sanitizer| sanitizer.clean(&html.text(), policy));
    catch_unwind(AssertUnwindSafe(|| output.append(&clean())))
        .inspect_err(|panic| output.append_panic(&**panic))
        .is_ok()
}
