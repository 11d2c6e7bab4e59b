terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "4.74.0"
    }
  }
}

provider "azurerm" {
  resource_provider_registrations = "none"
  use_cli                         = false
  use_msi                         = false
  features {}
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "prod"
  location            = "westeurope"
  resource_group_name = "example"
  dns_prefix          = "prod"
  kubernetes_version  = "1.33.2"
  default_node_pool {
    name                        = "system"
    vm_size                     = "Standard_D4s_v5"
    node_count                  = 3
    temporary_name_for_rotation = "systemtmp"
    upgrade_settings {
      max_surge                = "10%"
      drain_timeout_in_minutes = 45
    }
  }
  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "web" {
  name                  = "web"
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  vm_size               = "Standard_D2s_v5"
  node_count            = 3
  upgrade_settings {
    max_surge = "1"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "batch" {
  name                  = "batch"
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  vm_size               = "Standard_D2s_v5"
  node_count            = 3
  upgrade_settings {
    max_surge                = "1"
    drain_timeout_in_minutes = 20
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "plain" {
  name                  = "plain"
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  vm_size               = "Standard_D2s_v5"
  node_count            = 3
  upgrade_settings {
    max_surge = "10%"
  }
}
