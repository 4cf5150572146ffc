export type { Entry, ModelRequest, ToolResult } from './conversation'
export * from './directives'
export { ScriptedModel } from './server'
