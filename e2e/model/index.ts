export * from './directives'
export { ScriptedModel } from './server'
