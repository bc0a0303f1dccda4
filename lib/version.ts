/** The package's version, as in package.json. A test keeps the two equal. */
export const version = "0.5.2";
