// The supervisor's side of the lanes.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/lanes/journal.h"
#include "engine/lanes/service.h"
#include "engine/lanes/setup.h"

namespace fuzzer {

// Runs jobs on lanes, which it starts when they are first needed and ends with itself.
// One thread uses a pool at a time.
class LanePool {
 public:
  // Empty until `poll` has seen the job's reply.
  using Reply = std::shared_ptr<std::optional<std::string>>;

  LanePool(LaneSetup setup, size_t maxLanes);
  ~LanePool();

  // Jobs start in the order in which they are submitted.
  Reply submit(std::string job);
  // For a job whose reply holds for as long as the pool lives.
  Reply submitOnce(const std::string& job);
  // Collects replies and hands out jobs, after waiting for a reply for at most this long.
  // Throws an Error if a job or a lane has failed; the pool is then of no further use.
  void poll(int timeoutMs);

  size_t maxLanes() const { return maxLanes_; }
  // The jobs that wait for a lane.
  size_t backlog() const { return queue_.size(); }
  // Whether nothing runs, waits or has failed.
  bool isIdle() const;
  // Summed over the lanes since `restartStats`, but for the peak of memory.
  LaneStats stats() const;
  void restartStats();

 private:
  class Lane;
  struct Queued {
    std::string job;
    Reply reply;
  };

  void dispatch();

  LaneSetup setup_;
  size_t maxLanes_;
  std::unique_ptr<Service> service_;
  std::map<std::string, Reply> remembered_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::deque<Queued> queue_;
  LaneStats origin_;
};

}  // namespace fuzzer
