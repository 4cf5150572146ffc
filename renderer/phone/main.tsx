// It stands in for the preload script, so it comes before all that uses the bridge.
import './host'
import '../theme/base.css'
import { createRoot } from 'react-dom/client'
import { followEngine } from '../state/connection'
import { toastError } from '../state/toasts'
import { loadFont } from '../terminal/font'
import { followTheme } from '../theme/theme'
import { PhoneApp } from './PhoneApp'
import { followDevice } from './state'

const root = document.getElementById('root')
if (!root) throw new Error('The page has no root element.')

followTheme()
loadFont().catch(toastError)
followEngine()
followDevice()
createRoot(root).render(<PhoneApp />)
