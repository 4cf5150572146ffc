// The connection's first call has the main process load the engine while the rest of this script
// runs. Reading the layout needs that process, so it comes before.
import './state/layout'
import './bridge/connection'
// Before the views, so that each view's styles come after the base styles that they refine.
import './theme/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './app/App'
import { runShortcut } from './app/commands'
import { confineHeldKeys } from './app/held-keys'
import { reveal, revealMail } from './app/reveal'
import { desktop, onAction } from './bridge'
import { followMail } from './mail/follow'
import { followEngine } from './state/connection'
import { followOnScreen } from './state/on-screen'
import { followSeen } from './state/seen'
import { toast, toastError } from './state/toasts'
import { loadFont } from './terminal/font'
import { followTheme } from './theme/theme'

const root = document.getElementById('root')
if (!root) throw new Error('The page has no root element.')

followTheme()
loadFont().catch(toastError)
followEngine()
followMail()
followOnScreen()
followSeen()
confineHeldKeys()
onAction(runShortcut)
desktop.on('view.reveal', reveal)
desktop.on('view.revealMail', revealMail)
desktop.on('app.replaced', () =>
  toast(
    'notice',
    'Another build of Muster is installed. Quit and open it again to use that one; peers go on.',
  ),
)
createRoot(root).render(<App />)
