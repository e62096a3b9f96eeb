//! OXC's tree in the form of `engine/meaning/outline.h`.

use std::fmt::Write;

use oxc_css_parser::ast::{Statement, Stylesheet};

/// Empty, which says nothing, if the tree holds a statement that CSS has no word for.
pub fn outline_of(stylesheet: &Stylesheet) -> String {
    let mut outline = String::from("b");
    let mut pending: Vec<&Statement> = stylesheet.statements.iter().rev().collect();
    while let Some(statement) = pending.pop() {
        let (letter, span, block) = match statement {
            Statement::AtRule(rule) => ('a', &rule.span, rule.block.as_ref()),
            Statement::QualifiedRule(rule) => ('r', &rule.span, Some(&rule.block)),
            Statement::UnknownQualifiedRule(rule) => ('r', &rule.span, Some(&rule.block)),
            Statement::KeyframeBlock(rule) => ('r', &rule.span, Some(&rule.block)),
            Statement::Declaration(declaration) => ('d', &declaration.span, None),
            _ => return String::new(),
        };
        // Writing to a string cannot fail.
        let _ = write!(outline, "{letter}{},{}", span.start, span.end);
        pending.extend(block.iter().flat_map(|block| block.statements.iter().rev()));
    }
    outline
}
