#include "driver/compile/MessageLog.h"

#include "driver/frontend/Frontend.h"
#include "driver/options/ArchList.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda {
namespace {

using llvm::StringRef;

struct Piece {
  StringRef key;
  std::string text;
  bool isFramed = false;
};

/// Text from other tools: a message is a line with the indented or quoted lines that follow it.
void splitPlain(StringRef text, std::vector<Piece> &pieces) {
  while (!text.empty()) {
    size_t end = 0;
    do
      end = std::min(text.find('\n', end), text.size() - 1) + 1;
    while (end < text.size() && StringRef(" \t>\n").contains(text[end]));
    pieces.push_back({text.take_front(end), text.take_front(end).str()});
    text = text.drop_front(end);
  }
}

std::vector<Piece> splitMessages(StringRef printed) {
  std::vector<Piece> pieces;
  while (!printed.empty()) {
    const auto [plain, framed] = printed.split(framing::start);
    splitPlain(plain, pieces);
    const auto [frame, rest] = framed.split(framing::end);
    const auto [key, text] = frame.split(framing::keyEnd);
    if (key.empty() && !pieces.empty())
      pieces.back().text += text;
    else if (!frame.empty())
      pieces.push_back({key, text.str(), /*isFramed=*/true});
    printed = rest;
  }
  return pieces;
}

} // namespace

void MessageLog::add(const Job &job, StringRef printed) {
  if (job.arch)
    archsOf_[job.subject].insert(*job.arch);
  const bool printsFreely = job.printsFreely();
  std::string unmerged;
  for (const Piece &piece : splitMessages(printed)) {
    if (printsFreely && !piece.isFramed)
      unmerged += piece.text;
    else
      addMessage(job, piece.key, piece.text);
  }
  if (!unmerged.empty())
    messages_.push_back({.text = "; " + job.title() + "\n" + unmerged, .onHost = true});
}

void MessageLog::addMessage(const Job &job, StringRef key, StringRef text) {
  const auto [entry, isNew] = seen_.try_emplace({job.subject, key.str()}, messages_.size());
  if (isNew)
    messages_.push_back({.subject = job.subject, .text = text.str()});
  Message &message = messages_[entry->second];
  if (job.arch)
    message.archs.insert(*job.arch);
  else
    message.onHost = true;
}

std::string MessageLog::take() {
  std::string text;
  for (const Message &message : llvm::drop_begin(messages_, taken_)) {
    text += message.text;
    if (!message.onHost && message.archs != archsOf_[message.subject])
      text += "opencuda: note: the above is for " + llvm::join(archNames(message.archs), ", ") +
              " only\n";
  }
  taken_ = messages_.size();
  return text;
}

} // namespace opencuda
