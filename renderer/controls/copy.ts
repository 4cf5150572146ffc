import { desktop } from '../bridge'
import { toast, toastError } from '../state/toasts'

export function copy(what: string, text: string): void {
  desktop
    .call('clipboard.write', { text })
    .then(() => toast('confirmation', `${what} is copied.`), toastError)
}
