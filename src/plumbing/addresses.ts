import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** Where cloud hosts keep their credentials, beside the link-local ranges. */
const METADATA = ['100.100.100.200', '168.63.129.16', 'fd00:ec2::254', 'fd20:ce::254'];

/** A `private` address may be called if the operator allows it. No LMS has a `barred` one. */
export function classifyAddress(text: string): 'public' | 'private' | 'barred' {
  const address = ipaddr.process(text);
  const range = address.range();
  if (range === 'linkLocal' || METADATA.includes(address.toString())) return 'barred';
  const isGlobal = address.kind() === 'ipv4' || address.match(GLOBAL_IPV6);
  return range === 'unicast' && isGlobal ? 'public' : 'private';
}
