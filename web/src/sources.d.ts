/** The bundler reads a `.csp` file as its text. */
declare module "*.csp" {
  const source: string;
  export default source;
}
