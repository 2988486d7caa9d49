//! The little of CSS that changes what a note means: underlines, raised text, and what is hidden.

use std::collections::HashMap;

use super::layout::Look;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Style {
    pub look: Look,
    /// A line under a box, which is an underline only where the box is a stretch of text.
    pub is_ruled: bool,
    pub keeps_spaces: bool,
}

impl Style {
    pub fn of(declarations: &str) -> Self {
        let mut style = Self::default();
        for (property, value) in declarations.to_ascii_lowercase().split(';').filter_map(|it| it.split_once(':')) {
            let look = &mut style.look;
            match property.trim() {
                "text-decoration" | "text-decoration-line" => {
                    look.underlined = Some(value.contains("underline"));
                    look.hidden = look.hidden.or(value.contains("line-through").then_some(true));
                }
                "border-bottom" => style.is_ruled = value.contains("solid") && !value.contains("transparent"),
                "vertical-align" => look.raised = Some(value.contains("super")),
                "display" if value.contains("none") => look.hidden = Some(true),
                "visibility" if value.contains("hidden") => look.hidden = Some(true),
                "white-space" | "white-space-collapse" => style.keeps_spaces = value.contains("pre"),
                _ => {}
            }
        }
        style
    }

    /// This style, where it overrules a weaker one.
    pub fn over(self, weaker: Self) -> Self {
        Self {
            look: self.look.within(weaker.look),
            is_ruled: self.is_ruled || weaker.is_ruled,
            keeps_spaces: self.keeps_spaces || weaker.keeps_spaces,
        }
    }
}

/// Rules by their selectors, such as `em`, `.komal` and `span.komal`.
#[derive(Default)]
pub(super) struct Rules(HashMap<String, Style>);

impl Rules {
    pub fn add(&mut self, sheet: &str) {
        let mut parts = sheet.split("/*");
        let first = parts.next();
        let sheet: String = first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect();
        // Rules inside others, as in `@media`, hold only at times.
        let mut depth = 0usize;
        for block in sheet.replace("<!--", "").split('}') {
            let opened = block.matches('{').count();
            if let Some((selectors, declarations)) = block.split_once('{').filter(|_| depth == 0 && opened == 1) {
                let style = Style::of(declarations);
                selectors
                    .rsplit(';')
                    .take(1)
                    .flat_map(|list| list.split(','))
                    .for_each(|it| self.add_rule(it.trim(), style));
            }
            depth = (depth + opened).saturating_sub(1);
        }
    }

    fn add_rule(&mut self, selector: &str, mut style: Style) {
        let last = selector.rsplit([' ', '>', '\n']).next().unwrap_or(selector);
        if last.len() < selector.len() {
            // In `.notes .komal` the class tells enough, but not enough to hide anything by.
            if !last.contains('.') || selector.contains(':') {
                return;
            }
            style.look.hidden = None;
        }
        let rule = self.0.entry(last.to_ascii_lowercase()).or_default();
        *rule = style.over(*rule);
    }

    pub fn style(&self, tag: &str, classes: &str, id: &str) -> Style {
        let classes = classes.split_whitespace().flat_map(|class| [format!(".{class}"), format!("{tag}.{class}")]);
        let selectors = std::iter::once(tag.to_owned()).chain(classes).chain([format!("#{id}")]);
        let rules = selectors.filter_map(|selector| self.0.get(&selector.to_ascii_lowercase()));
        rules.fold(Style::default(), |weaker, rule| rule.over(weaker))
    }
}
