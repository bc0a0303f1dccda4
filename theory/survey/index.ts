export { activationFigure, describeSurvey } from "./figure.js";
export { type ActivationSurvey, activationRows, compareActivations, type SurveyOptions } from "./survey.js";
