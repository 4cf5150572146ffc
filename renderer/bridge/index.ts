export { type AppAction, keysFor, onAction } from './actions'
export { engine, onClient, useClient } from './connection'
export { desktop } from './desktop'
