/** Plays one melody at a time, with the browser's own oscillators. */

export interface Tone {
  /** Semitones above Sa, or above middle C. */
  pitch: number;
  beats: number;
}

const [MIDDLE_C_HZ, BEAT_SECONDS, LEAD_SECONDS] = [261.63, 0.36, 0.12];

let context: AudioContext | undefined;
let finish: (() => void) | undefined;

export function stop(): void {
  finish?.();
}

function sound(out: AudioNode, type: OscillatorType, pitch: number, level: number, from: number, to?: number) {
  const frequency = MIDDLE_C_HZ * 2 ** (pitch / 12);
  const [voice, gain] = [new OscillatorNode(out.context, { type, frequency }), new GainNode(out.context, { gain: 0 })];
  gain.gain.setTargetAtTime(level, from, to ? 0.008 : 0.1);
  voice.connect(gain).connect(out);
  voice.start(from);
  if (to) {
    gain.gain.setTargetAtTime(0, Math.max(from + 0.01, to - 0.05), 0.02);
    voice.stop(to + 0.15);
  }
  return voice;
}

/** `mark` is told each tone's place as it sounds, and nothing at the end. */
export function play(tones: Tone[], hasDrone: boolean, mark: (at?: number) => void): void {
  stop();
  context ??= new AudioContext();
  const audio = context;
  audio.resume();
  const [filter, out] = [new BiquadFilterNode(audio, { frequency: 1400 }), new GainNode(audio)];
  filter.connect(out).connect(audio.destination);
  // Sa alone, in two octaves, since many ragas have no Pa.
  const drone = hasDrone ? [-24, -12].map((pitch) => sound(filter, "sawtooth", pitch, 0.035, audio.currentTime)) : [];
  let [timer, start] = [0, audio.currentTime + (hasDrone ? 3 : 1) * LEAD_SECONDS];
  const begin = (at: number) => {
    const tone = tones[at];
    const seconds = Math.min(tone?.beats ?? 0, 8) * BEAT_SECONDS;
    // Each tone is set going while the one before it sounds, so that a late timer is not heard.
    if (tone) sound(filter, "triangle", tone.pitch, 0.3, start, start + seconds);
    const wait = start - audio.currentTime;
    start += seconds;
    return 1000 * (audio.state === "running" ? wait : BEAT_SECONDS);
  };
  const step = (at: number) => {
    timer = setTimeout(() => {
      if (at === tones.length) return stop();
      mark(at);
      step(at + 1);
    }, begin(at));
  };
  finish = () => {
    finish = undefined;
    clearTimeout(timer);
    out.gain.setTargetAtTime(0, audio.currentTime, 0.04);
    for (const voice of drone) voice.stop(audio.currentTime + 0.3);
    mark();
  };
  step(0);
}

/** Makes a button start a melody, and stop it when it is pressed again. */
export async function toggle(
  pressed: HTMLElement,
  tones: () => Promise<Tone[]>,
  hasDrone: boolean,
  mark?: (at?: number) => void,
) {
  if (pressed.classList.contains("playing")) return stop();
  play(await tones(), hasDrone, (at) => {
    if (at === undefined) pressed.classList.remove("playing");
    mark?.(at);
  });
  pressed.classList.add("playing");
}
