declare module 'speech-rule-engine' {
  const engine: {
    setupEngine(options: { locale: string; domain: string }): Promise<void>;
    engineReady(): Promise<void>;
    toSpeech(mathml: string): string;
  };
  export default engine;
}
