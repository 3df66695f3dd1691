/** Switches for how one Canvas differs from another when a tool is added to it. */
export class InstallSettings {
  /** A self-hosted Canvas may set its own address as its issuer. */
  ownIssuer = false;
  /** Newer versions make a deployment in Dynamic Registration, and name it in the reply. */
  registrationDeploys = true;
}
