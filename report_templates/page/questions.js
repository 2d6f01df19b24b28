// The folded questions, and the options that answer each. A group starts with its heading, if it has one.

export const QUESTIONS = [
  { key: "who", title: "Who is included?", usual: "Everyone in the data", groups: [["", "subset"]] },
  {
    key: "sampling",
    title: "How were they sampled?",
    usual: "One independent row for each person",
    groups: [
      ["", "design", "rows_are"],
      ["Several rows for each patient or centre", "cluster", "correlation", "groups", "clusters_are"],
      ["A survey", "survey_weights", "survey_strata", "survey_population"],
      ["Matching, or a table of counts", "strata", "weights", "trials", "weighting"],
    ],
  },
  {
    key: "gaps",
    title: "What about missing values?",
    usual: "Rows with a gap are left out",
    groups: [["", "impute", "imputed", "auxiliary"]],
  },
  {
    key: "paper-tables",
    title: "What else should the paper show?",
    usual: "The usual tables and figures",
    groups: [
      ["", "adjust", "subgroups", "sensitivity", "trend"],
      ["Table 1", "describe_by", "describe_p", "percentages", "describe"],
    ],
  },
  {
    key: "testing",
    title: "How well does it predict?",
    usual: "Checked by the bootstrap, where that applies",
    groups: [
      ["", "bootstrap", "holdout", "validate_by", "validation_data", "update"],
      ["Classing people as positive", "cutoff", "required_sensitivity"],
    ],
  },
  {
    key: "fitting",
    title: "How should it be fitted?",
    usual: "All the predictors, with 95% intervals",
    groups: [
      ["", "select", "criterion", "threshold", "keep", "penalty", "strength"],
      ["", "method", "ci", "confidence", "seed"],
    ],
  },
  {
    key: "look",
    title: "How should the report look?",
    usual: "A report to read, on A4",
    groups: [["", "title", "author", "layout", "paper", "checklist", "decimals", "s_curves", "notes", "sections"]],
  },
];
