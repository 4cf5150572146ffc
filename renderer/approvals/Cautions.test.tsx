import { renderToStaticMarkup } from 'react-dom/server'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Countdown } from './Cautions'
import { describeEnding } from './verdicts'

test('a request that its agent will give up counts down, and ends as expired', () => {
  vi.setSystemTime(0)
  onTestFinished(() => void vi.useRealTimers())
  const html = renderToStaticMarkup(<Countdown at={118_000} ending="expired" />)
  expect(html.replace(/<[^>]*>/g, '')).toBe('Expires in 1:58')
  expect(describeEnding({ type: 'expired', at: 118_000 })).toMatch(/^expired/)
})
