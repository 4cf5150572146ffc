export { PaneView } from './PaneView'
export { PtyView } from './PtyView'
