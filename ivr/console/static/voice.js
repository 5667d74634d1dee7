// The browser's own voice and microphone, where it has them.

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;

export const canSpeak = "speechSynthesis" in window;
export const canListen = Boolean(Recognition);

export function speak(text, language) {
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: language }));
}

export function hush() {
  if (canSpeak) speechSynthesis.cancel();
}

export function listen(language) {
  hush();
  return new Promise((resolve, reject) => {
    Object.assign(new Recognition(), {
      lang: language,
      onresult: (event) => resolve(event.results[0][0].transcript),
      onerror: (event) => reject(new Error(`The microphone gave “${event.error}”. You can type instead.`)),
      onend: () => resolve(""),
    }).start();
  });
}
