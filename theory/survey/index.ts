export { type ActivationSurvey, compareActivations, type SurveyOptions } from "./survey.js";
