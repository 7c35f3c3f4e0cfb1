// Where the live files are, and where the site is.

export const here = new URL(".", import.meta.url);
export const site = new URL("../../../", here);
