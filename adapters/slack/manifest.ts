import type { AppsManifestCreateArguments } from "@slack/web-api";

export const SLACK_EVENTS_PATH = "/slack/events";

/**
 * Slack does not say which events an app gets. This scope entered the manifest together with the events that keep the
 * directory current, so a token that has it is taken to have them.
 */
export const SCOPE_WITH_EVENTS = "mpim:history";

type Manifest = AppsManifestCreateArguments["manifest"];

/** For HTTP events at `publicUrl`, or without one for Socket Mode. Every scope is one that some call or event needs. */
export function slackManifest(publicUrl?: string): Manifest {
  const request_url = publicUrl && new URL(SLACK_EVENTS_PATH, publicUrl).href;
  return {
    display_information: {
      name: "Plumbline",
      description: "Checked answers about a client's marketing numbers.",
      background_color: "#0b4f4a",
    },
    features: {
      bot_user: { display_name: "Plumbline", always_online: true },
      app_home: { home_tab_enabled: true, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    },
    oauth_config: {
      scopes: {
        bot: [
          // Questions and follow-ups
          "app_mentions:read",
          "channels:history",
          "groups:history",
          "im:history",
          // Finding a post again after its reply was lost
          SCOPE_WITH_EVENTS,
          // Answers and feedback
          "chat:write",
          "files:write",
          "im:write",
          "reactions:read",
          // Who can read a reply
          "channels:read",
          "groups:read",
          "im:read",
          "mpim:read",
          "users:read",
          "users:read.email",
        ],
      },
    },
    settings: {
      socket_mode_enabled: !request_url,
      interactivity: { is_enabled: true, request_url },
      event_subscriptions: {
        request_url,
        bot_events: [
          "app_home_opened",
          "app_mention",
          "message.channels",
          "message.groups",
          "message.im",
          "reaction_added",
          "reaction_removed",
          // Who can read a reply
          "channel_shared",
          "channel_unshared",
          "member_joined_channel",
          "member_left_channel",
          "user_change",
        ],
      },
    },
  };
}
