/** Model-composed melodies, to show what the page does. */
export const EXAMPLES: Record<string, string> = {
  "A bandish": `Teentaal, madhya laya
Sthayi:
x          2         0         3
N, R G - | R G M D | P - M R | G R S -
N, D, N, R | G - M D | N D P M | R G - -
Antara:
M D N S' | N R' S' - | N D P M | G R S -`,
  "A wrong note": `S n, D, n, | S m - g | m D n D | m P D g
m g R S | n, D, r S | m D n S' | n D m g R S`,
  "Which Ma?": "S R M P D M R | D, S R M P | D S' D P M R S",
  Devanagari: "सा ग॒ म ध॒ | नि॒ ध॒ म ऽ | ग॒ म ग॒ सा\nम ध॒ नि॒ सां | नि॒ ध॒ म ग॒ | म ग॒ सा ऽ",
  "Unknown Sa": `tradition: raga
tonic: unknown
D4 Eb4 F4 Eb4 F4 G#4 Bb4 A4 Bb4 C#5 D5
C#5 Bb4 A4 G#4 Bb4 G#4 F4 Eb4 F4 Eb4 D4`,
  "A bare scale": "S R G P D S' D P G R S",
  Carnatic: `Pallavi
G3 , P , | D2 P G3 R2 ||
S R2 G3 R2 | S D2. S , ||
G3 P D2 S' | D2 P G3 P ||
D2 P G3 R2 | G3 R2 S , ||`,
  Volpiano: "1---c--d---dh-ij--h---h--hg--f---gh--h---g--fe--fg---fe--d--d---4",
  gabc: `(c4) Lau(f)da(h)te(j) Do(jk)mi(j)num(j.) (,)
om(ji)nes(h) gen(ixhih)tes(g.) (;)
lau(h)da(j)te(h) e(gf)um(g) (,)
om(h)nes(ixih) po(g)pu(f)li.(f.) (::)`,
};
