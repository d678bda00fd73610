// A query has words, which match prefixes of a claim's words in any order, and citations such as
// "Prop 1" or "eq. (17)", which must equal one of the claim's citations.
const CITATION_KINDS = "equation theorem proposition lemma corollary example remark section figure algorithm".split(" ");
const KIND_ALIASES = { thm: "theorem", eqn: "equation", display: "equation", inequality: "equation", "§": "section" };
const CITATION_PATTERN = /([a-z]+|§)?\.?\s*(\()?\b(\d+(?:\.\d+)*[a-z]?)\b\)?(?:\([ivx]+\))?/g;
const tokensByClaim = new WeakMap();

/** Split `text` into lowercase words and dotted numbers. */
function tokenizeText(text) {
  return text.normalize("NFKC").toLowerCase().match(/\d+(?:\.\d+)*|\p{L}+/gu) ?? [];
}

/** Return the cached tokens of the keywords, heading and statement of the element `claim`. */
function getClaimTokens(claim) {
  if (!tokensByClaim.has(claim)) {
    const texts = [...claim.querySelectorAll(".name > *, .statement")].map((element) => element.textContent);
    tokensByClaim.set(claim, tokenizeText([claim.dataset.keywords, ...texts].join(" ")));
  }
  return tokensByClaim.get(claim);
}

/** Return the kind of citation that `word` abbreviates with two or more letters, if any. */
function findCitationKind(word) {
  const singular = word.replace(/s$/, "");
  return KIND_ALIASES[word] ?? CITATION_KINDS.find((kind) => word.length > 1 && kind.startsWith(singular));
}

/** Split `query` into `citations`, such as "lemma:8", and the remaining `tokens`. */
function parseQuery(query) {
  const citations = [];
  const remainder = query.toLowerCase().replace(CITATION_PATTERN, (match, word = "", parenthesis, number) => {
    const kind = findCitationKind(word);
    if (!kind && !parenthesis) return match;
    citations.push(`${kind ?? "equation"}:${number}`);
    return kind ? " " : `${word} `;
  });
  return { citations, tokens: tokenizeText(remainder) };
}

/** A number in the query must equal `claimToken`; a word need only be a prefix of it. */
function matchesToken(queryToken, claimToken) {
  return /^\d/.test(queryToken) ? claimToken === queryToken : claimToken.startsWith(queryToken);
}

/** Return the elements of `claims` that match every citation and word of `query`. */
function searchClaims(claims, query) {
  const { citations, tokens } = parseQuery(query);
  return claims.filter(
    (claim) =>
      citations.every((citation) => claim.dataset.cites.split(" ").includes(citation)) &&
      tokens.every((token) => getClaimTokens(claim).some((claimToken) => matchesToken(token, claimToken))),
  );
}
