terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "7.33.0"
    }
  }
}

provider "google" {
  project = "example-project"
}

resource "google_container_cluster" "main" {
  name                     = "prod"
  location                 = "us-central1"
  remove_default_node_pool = true
  initial_node_count       = 1
  min_master_version       = "1.33.2-gke.1240000"

  release_channel {
    channel = "UNSPECIFIED"
  }
}

resource "google_container_node_pool" "general" {
  name       = "general"
  cluster    = google_container_cluster.main.id
  node_count = 4
  version    = "1.33.2-gke.1240000"

  management {
    auto_repair  = true
    auto_upgrade = false
  }

  upgrade_settings {
    strategy  = "BLUE_GREEN"
    max_surge = 3

    blue_green_settings {
      node_pool_soak_duration = "1800s"

      standard_rollout_policy {
        batch_percentage    = 0.25
        batch_soak_duration = "300s"
      }

    }

  }

  node_config {
    machine_type = "e2-standard-4"
  }
}
