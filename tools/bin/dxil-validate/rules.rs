//! `--list-rules` and `--explain`.

use dxil_analysis::validate::{Rule, Severity};
use dxil_base::put;
use dxil_tools::Report;
use serde::Serialize;

use crate::{arguments::Rules, text::EMPHASIS};

#[derive(Serialize)]
struct Row {
    rule: Rule,
    severity: Severity,
    dxv: bool,
    checked: bool,
    explanation: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    why_unchecked: Option<&'static str>,
}

fn row(rule: Rule) -> Row {
    Row {
        rule,
        severity: rule.severity(),
        dxv: rule.is_dxv(),
        checked: rule.why_unchecked().is_none(),
        explanation: rule.explanation(),
        why_unchecked: rule.why_unchecked(),
    }
}

pub fn list(set: Rules, json: bool, report: &mut Report) {
    let width = Rule::all().map(|rule| rule.name().len()).max().unwrap_or(0);
    for rule in Rule::all().filter(|rule| set == Rules::All || rule.is_dxv()) {
        if json {
            report.json_line(&row(rule));
            continue;
        }
        let set = if rule.is_dxv() { "dxv" } else { "own" };
        let state = match rule.why_unchecked() {
            Some(_) => "unchecked".into(),
            None => rule.severity().to_string(),
        };
        report.styled(EMPHASIS, format!("{rule:width$}"));
        put!(report.out, "  {set}  {state:9}  {}\n", rule.explanation());
    }
}

pub fn explain(name: &str, json: bool, report: &mut Report) {
    let Some(rule) = Rule::from_name(name) else {
        let wanted = name.to_ascii_uppercase();
        let near = Rule::all()
            .map(Rule::name)
            .filter(|it| it.contains(&wanted));
        let near: Vec<_> = near.take(8).collect();
        return report.trouble(match near.as_slice() {
            [] => format!("there is no rule {name}; --list-rules names them"),
            _ => format!("there is no rule {name}; try {}", near.join(", ")),
        });
    };
    if json {
        return report.json_line(&row(rule));
    }
    report.styled(EMPHASIS, rule.name());
    let set = match rule.is_dxv() {
        true => "part of dxv's verdict",
        false => "not checked by dxv",
    };
    put!(report.out, " ({}, {set})\n\n", rule.severity());
    put!(report.out, "{}\n", rule.explanation());
    if let Some(why) = rule.why_unchecked() {
        put!(report.out, "\nIt is not checked. {why}\n");
    }
}
