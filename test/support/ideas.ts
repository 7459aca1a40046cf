/** The payload of an approval of the kind `idea`, for a test that inserts its row. */
export const ideaPayload = (idea: { title: string; angle: string }) => ({
  operation: "topic_add",
  input: idea,
  subject: "idea",
  title: idea.title,
  before: {},
  after: idea,
  by: "agent",
  evidence: [],
});
