export { type ActivationSurvey, activationRows, compareActivations, type SurveyOptions } from "./survey.js";
