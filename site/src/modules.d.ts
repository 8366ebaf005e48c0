declare module "go:wasm_exec";
declare module "*/engine.wasm" {
  const module: WebAssembly.Module;
  export default module;
}
declare module "*.css" {
  const text: string;
  export default text;
}
