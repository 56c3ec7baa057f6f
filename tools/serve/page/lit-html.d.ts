// lit-html.js and its licence are copies from the npm package, so that the build needs no Node.
export * from "lit-html";
