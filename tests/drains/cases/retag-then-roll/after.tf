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
  location                 = "us-central1-a"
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
  node_count = 2

  node_config {
    machine_type = "e2-standard-4"
  }
}

resource "google_container_node_pool" "web" {
  name       = "web"
  cluster    = google_container_cluster.main.id
  node_count = 3
  version    = "1.33.2-gke.1240000"

  node_config {
    machine_type = "e2-standard-4"
    labels       = { team = "web", tier = "edge" }

    taint {
      key    = "dedicated"
      value  = "web"
      effect = "NO_SCHEDULE"
    }
  }

  management {
    auto_repair  = true
    auto_upgrade = false
  }
}
