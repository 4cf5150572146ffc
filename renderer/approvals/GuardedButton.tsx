import { type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { Button, type ButtonProps } from '../controls/Button'
import { useView } from '../state/view'
import type { Keyed } from './card-keys'
import { Steadiness } from './steadiness'

interface GuardedButtonProps extends Pick<ButtonProps, 'tone' | 'children'>, Partial<Keyed> {
  blocked: boolean
  /** It is part of the open dialog, which therefore does not cover it. */
  inDialog?: boolean
  /** What else a press depends on. When it changes, the button settles anew as if it had moved. */
  scene?: string
  onPress(): void
}

/**
 * The button that approves. It takes only a press that began after it had stood still and
 * uncovered for a moment, and never a key that repeats or the second click of a double click.
 */
export function GuardedButton(props: GuardedButtonProps): ReactNode {
  const { blocked, inDialog, scene, onPress, tone = 'primary', ...rest } = props
  const element = useRef<HTMLButtonElement>(null)
  const steadiness = useRef<Steadiness>(null)
  const pressBeganSteady = useRef(false)
  const [steady, setSteady] = useState(false)
  const covered = useView((view) => view.dialog !== null && !inDialog)
  const usable = !blocked && !covered

  useLayoutEffect(() => {
    if (!usable || !element.current) return
    const watcher = new Steadiness(element.current, (now) => {
      pressBeganSteady.current = false
      setSteady(now)
    })
    steadiness.current = watcher
    return () => {
      watcher.dispose()
      steadiness.current = null
    }
  }, [usable, scene])

  // One card can leave as another of the same height arrives, which resizes nothing.
  useLayoutEffect(() => void steadiness.current?.check())

  const isSteady = (): boolean => steadiness.current?.check() ?? false
  return (
    <Button
      ref={element}
      tone={tone}
      {...rest}
      aria-disabled={!usable || !steady}
      onPointerDown={() => {
        pressBeganSteady.current = isSteady()
      }}
      onKeyDown={(event) => {
        const presses = event.key === 'Enter' || event.key === ' '
        if (presses && (event.repeat || !isSteady())) event.preventDefault()
      }}
      onClick={({ detail: clicks }) => {
        const byKey = clicks === 0
        if (isSteady() && (byKey || (clicks === 1 && pressBeganSteady.current))) onPress()
      }}
    />
  )
}
