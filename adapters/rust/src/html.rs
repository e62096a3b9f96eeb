//! html5ever's tree in the form of `engine/sanitize/tree.h`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, ExpandedName, ParseOpts, QualName, local_name, ns, parse_fragment};

use crate::ffi::{Sink, Slice};

/// Also stands for no node, as it is nobody's child or sibling.
const DOCUMENT: usize = 0;

struct Tag {
    name: QualName,
    is_integration_point: bool,
}

#[derive(Clone)]
struct Handle {
    index: usize,
    tag: Option<Rc<Tag>>,
}

enum Content {
    Element(Rc<Tag>, Vec<Attribute>),
    Text(StrTendril),
    Comment(StrTendril),
}

#[derive(Clone, Copy, Default)]
struct Links {
    parent: Option<usize>,
    first: usize,
    last: usize,
    previous: usize,
    next: usize,
}

struct Arena {
    contents: Vec<Content>,
    links: Vec<Links>,
}

impl Arena {
    fn add(&mut self, content: Content) -> usize {
        self.contents.push(content);
        self.links.push(Links::default());
        self.links.len() - 1
    }

    /// Makes two children neighbours. Either may be no node.
    fn join(&mut self, parent: usize, left: usize, right: usize) {
        match left {
            DOCUMENT => self.links[parent].first = right,
            _ => self.links[left].next = right,
        }
        match right {
            DOCUMENT => self.links[parent].last = left,
            _ => self.links[right].previous = left,
        }
    }

    fn detach(&mut self, node: usize) {
        if let Some(parent) = self.links[node].parent.take() {
            self.join(parent, self.links[node].previous, self.links[node].next);
        }
    }

    /// Puts a child before `next`, or last if that is no node.
    fn insert(&mut self, parent: usize, next: usize, child: NodeOrText<Handle>) {
        if let NodeOrText::AppendNode(handle) = &child {
            self.detach(handle.index);
        }
        let previous = match next {
            DOCUMENT => self.links[parent].last,
            _ => self.links[next].previous,
        };
        let node = match (child, &mut self.contents[previous]) {
            (NodeOrText::AppendNode(handle), _) => handle.index,
            (NodeOrText::AppendText(text), Content::Text(old)) => return old.push_tendril(&text),
            (NodeOrText::AppendText(text), _) => self.add(Content::Text(text)),
        };
        self.links[node].parent = Some(parent);
        self.join(parent, previous, node);
        self.join(parent, node, next);
    }

    fn write(&self, out: &mut String) {
        let root = self.links[DOCUMENT].first;
        let mut open = Vec::new();
        let mut node = self.links[root].first;
        loop {
            if node == DOCUMENT {
                let Some(next) = open.pop() else { return };
                record(out, '/', "");
                node = next;
                continue;
            }
            let Links { first, next, .. } = self.links[node];
            node = match &self.contents[node] {
                Content::Element(tag, attributes) => {
                    write_start(out, &tag.name, attributes);
                    open.push(next);
                    first
                }
                Content::Text(text) => {
                    record(out, 't', text);
                    next
                }
                Content::Comment(text) => {
                    record(out, 'c', text);
                    next
                }
            };
        }
    }
}

fn record(out: &mut String, letter: char, text: &str) {
    out.push(letter);
    out.push_str(text);
    out.push('\0');
}

fn write_start(out: &mut String, name: &QualName, attributes: &[Attribute]) {
    let letter = match name.ns {
        ns!(svg) => 's',
        ns!(mathml) => 'm',
        _ => 'h',
    };
    record(out, letter, &name.local);
    for Attribute { name, value } in attributes {
        match name.prefix.as_deref() {
            None | Some("") => record(out, 'a', &name.local),
            Some(prefix) => record(out, 'a', &format!("{prefix}:{}", &*name.local)),
        }
        record(out, 'v', value);
    }
}

struct Builder(RefCell<Arena>);

impl TreeSink for Builder {
    type Handle = Handle;
    type Output = Arena;
    type ElemName<'a> = ExpandedName<'a>;

    fn finish(self) -> Arena {
        self.0.into_inner()
    }

    fn get_document(&self) -> Handle {
        Handle { index: DOCUMENT, tag: None }
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        target.tag.as_ref().expect("only elements have names").name.expanded()
    }

    fn create_element(&self, name: QualName, attrs: Vec<Attribute>, flags: ElementFlags) -> Handle {
        let is_integration_point = flags.mathml_annotation_xml_integration_point;
        let tag = Rc::new(Tag { name, is_integration_point });
        Handle {
            index: self.0.borrow_mut().add(Content::Element(tag.clone(), attrs)),
            tag: Some(tag),
        }
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        Handle { index: self.0.borrow_mut().add(Content::Comment(text)), tag: None }
    }

    fn create_pi(&self, _target: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.0.borrow_mut().insert(parent.index, DOCUMENT, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.append_based_on_parent_node(sibling, sibling, child);
    }

    fn append_based_on_parent_node(
        &self,
        table: &Handle,
        above: &Handle,
        child: NodeOrText<Handle>,
    ) {
        let mut arena = self.0.borrow_mut();
        match arena.links[table.index].parent {
            Some(parent) => arena.insert(parent, table.index, child),
            None => arena.insert(above.index, DOCUMENT, child),
        }
    }

    /// The flat form gives a template's content as its children.
    fn get_template_contents(&self, target: &Handle) -> Handle {
        target.clone()
    }

    fn same_node(&self, x: &Handle, y: &Handle) -> bool {
        x.index == y.index
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.0.borrow_mut().detach(target.index);
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut arena = self.0.borrow_mut();
        while arena.links[node.index].first != DOCUMENT {
            let child = Handle { index: arena.links[node.index].first, tag: None };
            arena.insert(new_parent.index, DOCUMENT, NodeOrText::AppendNode(child));
        }
    }

    fn is_mathml_annotation_xml_integration_point(&self, handle: &Handle) -> bool {
        handle.tag.as_ref().is_some_and(|tag| tag.is_integration_point)
    }

    fn allow_declarative_shadow_roots(&self, _parent: &Handle) -> bool {
        false
    }

    // These touch only what is outside of a fragment.
    fn add_attrs_if_missing(&self, _root: &Handle, _attrs: Vec<Attribute>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _mode: QuirksMode) {}
    fn parse_error(&self, _message: Cow<'static, str>) {}
}

pub fn flat_tree(html: &str) -> String {
    let mut arena = Arena { contents: Vec::with_capacity(16), links: Vec::with_capacity(16) };
    arena.add(Content::Comment(StrTendril::new()));
    let mut options = ParseOpts::default();
    options.tokenizer.discard_bom = false;
    options.tree_builder.scripting_enabled = true;
    let context = QualName::new(None, ns!(html), local_name!("div"));
    let parser = parse_fragment(Builder(RefCell::new(arena)), options, context, Vec::new(), true);
    let mut out = String::with_capacity(html.len() + 32);
    parser.one(html).write(&mut out);
    out
}

#[unsafe(no_mangle)]
extern "C" fn css_fuzzer_html_parse(html: Slice, tree: Sink) -> bool {
    catch_unwind(AssertUnwindSafe(|| tree.append(&flat_tree(&html.text())))).is_ok()
}
