// ltijs ships no types. These cover what ltijs.ts calls, at the version that package.json pins.

declare module 'ltijs/dist/Utils/Auth.js' {
  export default class Auth {
    static validateToken(
      token: string,
      devMode: false,
      parameters: { iss: string; maxAge: number },
      getPlatform: (issuer: unknown, audience: unknown) => object | false,
      encryptionKey: null,
      database: unknown,
    ): Promise<unknown>;
    static validateNonce(claims: Record<string, unknown>, database: unknown): Promise<unknown>;
    static claimValidation(claims: Record<string, unknown>): Promise<void>;
  }
}

declare module 'ltijs/dist/Utils/Request.js' {
  export default class Request {
    static ltiAdvantageLogin(
      request: object,
      platform: object,
      state: string,
    ): Promise<Record<string, string>>;
  }
}

declare module 'ltijs/dist/Provider/Services/DeepLinking.js' {
  export default class DeepLinking {
    constructor(getPlatform: () => object);
    createDeepLinkingMessage(launch: object, items: object[]): Promise<string>;
  }
}
