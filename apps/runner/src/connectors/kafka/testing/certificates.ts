import { generateKeyPairSync, sign, X509Certificate } from "node:crypto";

/** One DER element: a tag, a length and the content. */
function der(tag: number, ...parts: (Buffer | number[])[]): Buffer {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = content;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}

const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const oid = (hex: string) => der(0x06, Buffer.from(hex, "hex"));
const ecdsaWithSha256 = sequence(oid("2a8648ce3d040302"));
const [commonName, alternativeName] = [oid("550403"), oid("551d11")];

/** A new self-signed certificate for one IPv4 address, as PEM. Node can't make one, and no key belongs in the repo. */
export function selfSigned(name: string, address = "127.0.0.1"): { cert: string; key: string } {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "prime256v1" });
  const subject = sequence(der(0x31, sequence(commonName, der(0x0c, Buffer.from(name)))));
  const addresses = sequence(der(0x87, address.split(".").map(Number)));
  const body = sequence(
    der(0xa0, der(0x02, [2])), // Version 3.
    der(0x02, [1]), // The serial number.
    ecdsaWithSha256,
    subject,
    sequence(der(0x17, Buffer.from("000101000000Z")), der(0x18, Buffer.from("29991231000000Z"))),
    subject,
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(sequence(alternativeName, der(0x04, addresses)))),
  );
  const signed = sequence(body, ecdsaWithSha256, der(0x03, [0], sign("sha256", body, privateKey)));
  return {
    cert: new X509Certificate(signed).toString(),
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}
