// First, so that each view's styles come after the base styles that they refine.
import './theme/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './app/App'
import { runShortcut } from './app/commands'
import { confineHeldKeys } from './app/held-keys'
import { onAction } from './bridge'
import { followEngine } from './state/connection'
import { followSeen } from './state/seen'
import { followTheme } from './theme/theme'

const root = document.getElementById('root')
if (!root) throw new Error('The page has no root element.')

followTheme()
followEngine()
followSeen()
confineHeldKeys()
onAction(runShortcut)
createRoot(root).render(<App />)
