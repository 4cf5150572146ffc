/** Vite's way to import a file as its text. */
declare module '*?raw' {
  const text: string
  export default text
}
