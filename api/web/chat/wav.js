// Each browser records in a format of its own. The desk reads WAV, so it needs no codecs.

const RATE = 16_000;
const HEADER_BYTES = 44;

/** One channel of 16-bit samples. */
export async function asWav(recording, longestSeconds) {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await recording.arrayBuffer());
  const channels = Array.from({ length: sound.numberOfChannels }, (_, each) => sound.getChannelData(each));
  const count = Math.min(sound.length, longestSeconds * RATE);
  const view = new DataView(new ArrayBuffer(HEADER_BYTES + 2 * count));
  const write = (at, text) => [...text].forEach((each, n) => view.setUint8(at + n, each.charCodeAt(0)));
  write(0, "RIFF");
  view.setUint32(4, view.byteLength - 8, true);
  write(8, "WAVEfmt ");
  view.setUint32(16, 16, true); // the length of the format, which follows
  view.setUint16(20, 1, true); // PCM
  view.setUint16(22, 1, true); // channels
  view.setUint32(24, RATE, true);
  view.setUint32(28, 2 * RATE, true); // bytes a second
  view.setUint16(32, 2, true); // bytes a sample
  view.setUint16(34, 16, true); // bits a sample
  write(36, "data");
  view.setUint32(40, 2 * count, true);
  for (let at = 0; at < count; at++) {
    const level = channels.reduce((sum, each) => sum + each[at], 0) / channels.length;
    view.setInt16(HEADER_BYTES + 2 * at, Math.max(-1, Math.min(1, level)) * 0x7fff, true);
  }
  return new Blob([view], { type: "audio/wav" });
}
