export { check } from "./check.js";
export { checkHtml } from "./html.js";
export { checkLatex } from "./latex.js";
export { checkRows, checkSummary, checkText, detailsOf as claimDetails, verdictOf as claimVerdict } from "./report.js";
export type { CheckedClaim, CheckedLine, CheckInput, CheckResult } from "./result.js";
export { topicNames } from "./topics.js";
export { WorksheetError } from "./worksheet-error.js";
