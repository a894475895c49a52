//! The `labels` block, and the label at the head of a rule.

use super::Checker;
use crate::syntax::ast::{Force, ItemKind, Name};
use crate::syntax::{Code, Diagnostic, Span};
use crate::text::{Label, LabelId, LabelSet, Labels, Level};

impl Checker<'_> {
    /// Sets the labels from the one block that there may be.
    pub(super) fn declare_labels(&mut self) {
        let has_pack = self.items.iter().any(|(_, user)| !user);
        let mut first: Option<Span> = None;
        for (item, user) in self.items {
            let ItemKind::Labels(labels, defaults) = &item.kind else { continue };
            let span = item.name.span;
            let duplicate = |message, hint| Diagnostic::new(Code::Duplicate, span, message, hint);
            let declared = match first.replace(span) {
                _ if *user && has_pack => self
                    .report(duplicate("the pack has its own labels", "remove this block and use the pack's")),
                Some(first) => self.report(
                    duplicate("the labels are declared twice", "keep one block").related(first, "and here"),
                ),
                None => self.labels(span, labels, defaults),
            };
            self.doubtful |= declared.is_none();
        }
    }

    fn labels(&mut self, span: Span, labels: &[(Name, Option<Name>)], defaults: &[Name]) -> Option<()> {
        if !(1..=Labels::MAX).contains(&labels.len()) {
            let message = format!("there are {} labels, and a pack takes 1 to {}", labels.len(), Labels::MAX);
            return self.report(Diagnostic::new(
                Code::Limit,
                span,
                message,
                "list each level once, or once for each tone",
            ));
        }
        let list = self.each(labels.iter().enumerate(), |this, (index, (name, mark))| {
            if let Some((first, _)) = labels[..index].iter().find(|(other, _)| other.text == name.text) {
                let message = format!("the label `{}` is listed twice", name.text);
                let error = Diagnostic::new(Code::Duplicate, name.span, message, "remove one of them");
                return this.report(error.related(first.span, "first listed here"));
            }
            let (level, tone) =
                name.text.split_once('.').map_or((&*name.text, None), |(level, tone)| (level, Some(tone)));
            let Some(level) = Level::from_name(level) else {
                let hint =
                    "a label is none, word, minor, major or sentence, with or without a tone: `minor.H`";
                let error = Diagnostic::new(
                    Code::UnknownLabel,
                    name.span,
                    format!("there is no level `{level}`"),
                    hint,
                );
                let known = Level::ALL.map(|known| format!("{}{}", known.name(), &name.text[level.len()..]));
                return this.report(error.suggest(&name.text, known));
            };
            Some(Label {
                level,
                tone: tone.map(Into::into),
                mark: mark.as_ref().map(|mark| mark.text.clone()),
            })
        })?;
        let mut labels = Labels { list, default: LabelId(0) };
        labels.default = labels.nearest(Level::None, None, labels.at(..))?;
        self.arena.logic.labels = labels;
        if let [first, second, ..] = defaults {
            let error = Diagnostic::new(Code::Duplicate, second.span, "there are two defaults", "keep one");
            return self.report(error.related(first.span, "the first"));
        }
        if let Some(default) = defaults.first() {
            self.arena.logic.labels.default = self.allowed(Force::Vote, default)?.iter().next()?;
        }
        Some(())
    }

    /// The labels that the head of a rule stands for. There is at least one.
    pub(super) fn allowed(&mut self, force: Force, name: &Name) -> Option<LabelSet> {
        let labels = &self.arena.logic.labels;
        let names = || labels.list.iter().map(Label::to_string);
        let allowed = match (force, Level::from_name(&name.text)) {
            (Force::AtLeast, Some(level)) => labels.at(level..),
            (Force::AtMost, Some(level)) => labels.at(..=level),
            (_, Some(level)) => labels.at(level..=level),
            (_, None) => labels.at(..).iter().filter(|&id| labels[id].to_string() == name.text).collect(),
        };
        if allowed.is_empty() {
            let message = format!("there is no label `{}`", name.text);
            let hint = format!("the labels are {}", names().collect::<Vec<_>>().join(", "));
            let known = names().chain(labels.list.iter().map(|label| label.level.name().to_owned()));
            let error =
                Diagnostic::new(Code::UnknownLabel, name.span, message, hint).suggest(&name.text, known);
            return if self.doubtful { None } else { self.report(error) };
        }
        if let (Force::AtLeast | Force::AtMost, Some((level, _))) = (force, name.text.split_once('.')) {
            let (message, hint) =
                ("`at least` and `at most` take a level, with no tone", format!("write `{level}`"));
            return self.report(Diagnostic::new(Code::TypeError, name.span, message, hint).fix(level));
        }
        Some(allowed)
    }
}
